int target(void)
{
	return 3;
}
extern int distance;
__asm__(".pushsection .data.distance,\"aw\"\n.balign 4\ndistance: .long target - .\n.popsection");
int main(void)
{
	return ((int (*)(void))((char *)&distance + distance))();
}
