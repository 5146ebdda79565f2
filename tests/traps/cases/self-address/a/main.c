void (*left(void))(void), (*right(void))(void);
int main(void)
{
	return left() == right();
}
