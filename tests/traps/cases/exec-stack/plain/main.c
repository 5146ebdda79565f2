void stacks(void);
int main(void)
{
	stacks();
	return 0;
}
