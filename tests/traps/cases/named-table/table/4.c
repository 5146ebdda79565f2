#define IN(name) __attribute__((section(name), used))

IN(".data.rows") int last[1] = { 9 };
