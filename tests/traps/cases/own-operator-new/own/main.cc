#include <cstdio>
#include <cstdlib>
#include <sstream>
static int calls;
void *operator new(std::size_t size)
{
	calls++;
	return std::malloc(size);
}
void operator delete(void *block) noexcept
{
	std::free(block);
}
int main()
{
	std::ostringstream out;
	out << std::string(100, 'x') << 1.5;
	std::printf("%zu %d\n", out.str().size(), calls > 0);
}
