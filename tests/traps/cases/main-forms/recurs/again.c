int main(int, char **);
int again(int n)
{
	char *v[] = { "falls", 0, 0, 0 };
	return main(n, v);
}
