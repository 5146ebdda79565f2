#define IN(name) __attribute__((section(name), used))

IN(".data.rows") static int middle = 2;
