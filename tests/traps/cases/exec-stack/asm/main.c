int seven(void);
void stacks(void);
int main(void)
{
	stacks();
	return seven();
}
