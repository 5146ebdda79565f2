#include <iostream>
#include <string>
struct Noisy {
	std::string n;
	Noisy(const char *s) : n(s)
	{
		std::cout << "+" << n << "\n";
	}
	~Noisy()
	{
		std::cout << "-" << n << "\n";
	}
};
Noisy global("global");
Noisy first __attribute__((init_priority(700))) = (std::ios_base::Init(), "first");
thread_local Noisy local("thread");
int main()
{
	static Noisy in("static");
	std::cout << local.n << " " << 1.5 << std::endl;
}
