extern const volatile int ahead;
int count(void);

int main(void)
{
	return count() != 1 + ahead;
}
