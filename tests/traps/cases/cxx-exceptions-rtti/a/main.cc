#include <cstdio>
#include <stdexcept>
#include <typeinfo>
extern "C" int call(int (*)());
struct Error : std::runtime_error {
	Error() : runtime_error("from a")
	{
	}
};
int main()
{
	try {
		call([]() -> int { throw Error(); });
	} catch (std::exception &e) {
		std::printf("%s %s %d\n", typeid(e).name(), e.what(),
		            !!dynamic_cast<std::runtime_error *>(&e));
	}
}
