#include "link/layout/overlay.h"
#include "support/programs.h"

enum { PROGRAMS = 5, VARIABLES = 400 };

static void no_program_has_two_variables_in_one_place(void **state)
{
	struct fixture *f = *state;

	for (unsigned round = 0; round < 20; round++) {
		unsigned seed = round;
		struct overlay *overlay = overlay_new(f->region, PROGRAMS, 4096);
		struct {
			unsigned users;
			uint64_t start, end;
		} placed[VARIABLES];

		for (size_t i = 0; i < VARIABLES; i++) {
			uint64_t size = rand_r(&seed) % (i % 50 ? 200 : 20000),
				 align = 4 << rand_r(&seed) % (i % 30 ? 4 : 14);
			struct users users = {};

			placed[i].users = 1 + rand_r(&seed) % ((1 << PROGRAMS) - 1);
			for (uint32_t program = 0; program < PROGRAMS; program++)
				if (placed[i].users >> program & 1)
					VEC_PUSH(f->region, &users, program);
			placed[i].start = overlay_place(overlay, &users, size, align);
			placed[i].end = placed[i].start + size;
			assert_true(placed[i].start >= 4096 && placed[i].start % align == 0);
			assert_true(placed[i].end <= overlay_top(overlay, users.items[0]));
			for (size_t j = 0; j < i; j++)
				assert_false(placed[i].users & placed[j].users &&
				             placed[i].start < placed[j].end &&
				             placed[j].start < placed[i].end && size &&
				             placed[j].start < placed[j].end);
		}
	}
}

static void data_is_overlaid_and_start_up_comes_first(void **state)
{
	struct fixture *f = *state;

	programs_compile(f, "a",
	                 "char one[50000]; const char cold[200000] = { 1 };"
	                 "int main(int c) { return one[c] + cold[c] + puts(one); }");
	programs_compile(f, "b",
	                 "char two[50000], paged[8192] = { 1 };"
	                 "int main(int c) { return two[c] + paged[c] + puts(two); }");
	const struct layout *layout = PROGRAMS_PLAN(f, "a.o", "b.o");
	const struct spot *spots = layout->spots.items;
	assert_in_range(layout->zones[ZONE_OVERLAY].size, 50000, 60000);
	assert_int_equal(spots[programs_unit(layout, 1, "paged")].zone, ZONE_DATA);
	assert_in_range(spots[programs_unit(layout, 0, "exit")].offset, 0, 16384);
	assert_in_range(spots[layout->index].offset, 0, 16384);
	uint64_t end = 0;
	VEC_EACH (unit, &layout->text) {
		assert_true(spots[*unit].offset >= end &&
		            spots[*unit].offset % layout->units.items[*unit].align == 0);
		end = spots[*unit].offset + layout->units.items[*unit].piece->size;
	}
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(no_program_has_two_variables_in_one_place),
		FIXTURE_TEST(data_is_overlaid_and_start_up_comes_first),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
