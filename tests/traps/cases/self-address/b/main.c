void (*right(void))(void);
int main(void)
{
	return !right();
}
