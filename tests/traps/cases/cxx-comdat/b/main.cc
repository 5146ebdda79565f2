#include <cstdio>
inline int pick()
{
	return 2;
}
template <class T> T twice(T v)
{
	return v * v;
}
int main()
{
	std::printf("b %d %d\n", pick(), twice(pick() + 4));
}
