#include <cstdio>
inline int pick()
{
	return 1;
}
template <class T> T twice(T v)
{
	return v + v;
}
int main()
{
	std::printf("a %d %d\n", pick(), twice(pick() + 4));
}
