#include <cstdio>
#include <sstream>
template <class T> struct Count {
	static inline int made;
};
inline int &unique()
{
	static int value = 3;
	return value;
}
int main()
{
	std::ostringstream out;
	out << ++unique() << ++Count<int>::made;
	std::puts(out.str().c_str());
}
