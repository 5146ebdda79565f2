#include <cstdio>
#include <stdexcept>
#include <typeinfo>
extern "C" int call(int (*)());
struct Error : std::logic_error {
	Error() : logic_error("from b")
	{
	}
};
int main()
{
	try {
		call([]() -> int { throw Error(); });
	} catch (std::runtime_error &) {
		std::puts("wrong base");
	} catch (std::logic_error &e) {
		std::printf("%s %s\n", typeid(e).name(), e.what());
	}
	std::fflush(stdout);
	throw 1;
}
