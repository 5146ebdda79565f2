int ping(void);
int main(void)
{
	return ping();
}
