/* The least C program: libc starts up and exits. */
int main(void)
{
	return 0;
}
