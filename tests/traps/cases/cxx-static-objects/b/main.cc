#include <iostream>
static struct Setup {
	Setup()
	{
		std::cout << std::hex << std::showbase;
	}
} setup;
int main()
{
	std::cout << 255 << "\n";
}
