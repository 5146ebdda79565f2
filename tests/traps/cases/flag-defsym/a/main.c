int show(void);
int main(void)
{
	return show();
}
