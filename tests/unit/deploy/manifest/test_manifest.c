#include "base/file.h"
#include "deploy/manifest/manifest.h"
#include "support/fixture.h"

#include <string.h>
#include <unistd.h>

/* The literal's own NUL is the empty record at the end. */
static const char sample[] = "V1\0Bbox\0Nbin/cat\0Husr/bin/-sh\0Ninit\0Pdash\0";

#define DECODE(fixture, text)                                                                      \
	manifest_decode((fixture)->region, (fixture)->diag, "box", text, sizeof(text))

static void round_trip(void **state)
{
	struct fixture *fixture = *state;
	const struct manifest *manifest = DECODE(fixture, sample);
	size_t size;

	assert_non_null(manifest);
	assert_string_equal(manifest->binary, "box");
	assert_int_equal(manifest->names.count, 3);
	assert_string_equal(manifest->names.items[1].folder, "usr/bin");
	assert_string_equal(manifest->names.items[1].name, "-sh");
	assert_true(manifest->names.items[1].hidden);
	assert_string_equal(manifest->names.items[2].folder, "");
	assert_string_equal(manifest->packages.items[0], "dash");
	const char *bytes = manifest_encode(fixture->region, manifest, &size);
	assert_int_equal(size, sizeof(sample));
	assert_memory_equal(bytes, sample, size);
}

static void skips_unknown_tags_and_cleans_folders(void **state)
{
	struct fixture *fixture = *state;
	const struct manifest *manifest = DECODE(fixture, "V1\0Zlater\0Bbox\0N./usr//bin/./cat\0");

	assert_non_null(manifest);
	assert_string_equal(manifest->names.items[0].folder, "usr/bin");
}

static void refuses_every_truncation(void **state)
{
	struct fixture *fixture = *state;

	for (size_t size = 0; size < sizeof(sample); size++)
		assert_null(manifest_decode(fixture->region, fixture->diag, "box", sample, size));
	assert_int_equal(fixture->diag->errors, sizeof(sample));
}

static void refuses_bad_records(void **state)
{
	struct fixture *fixture = *state;

	assert_null(DECODE(fixture, "V1\0Bbox\0Nbin/../../cat\0"));
	assert_null(DECODE(fixture, "V1\0Bbox\0N/etc/passwd\0"));
	assert_null(DECODE(fixture, "V1\0Bbox\0Nbin/..\0"));
	assert_null(DECODE(fixture, "V1\0Bbox\0Nbin/\0"));
	assert_null(DECODE(fixture, "V1\0B../box\0"));
	assert_null(DECODE(fixture, "V1\0Nbin/cat\0"));
	assert_null(DECODE(fixture, "V1\0Bbox\0Nbin/cat\0Nsbin/cat\0"));
	fixture_assert_reported(fixture, "box: damaged manifest: 'sbin/cat' repeats a name");
	assert_null(DECODE(fixture, "V2\0Bbox\0"));
	fixture_assert_reported(fixture, "has version 2");
}

static void link_sample(struct fixture *fixture, const char *target)
{
	assert_true(
		file_write(fixture->region, fixture->diag, "bytes", sample, sizeof(sample), 0644));
	fixture_write(fixture, "box.s", ".section " MANIFEST_SECTION ",\"a\"\n.incbin \"bytes\"\n");
	fixture_run(fixture,
	            region_printf(fixture->region, "clang-22 --target=%s -c box.s", target));
	fixture_run(fixture, "ld.lld-22 -e 0 -o box box.o");
}

static void reads_any_class_and_byte_order(void **state)
{
	static const char *const targets[] = { "x86_64-linux", "armv7-linux", "powerpc-linux",
		                               "powerpc64-linux" };
	struct fixture *fixture = *state;

	for (size_t i = 0; i < COUNT_OF(targets); i++) {
		link_sample(fixture, targets[i]);
		const struct manifest *manifest =
			manifest_read(fixture->region, fixture->diag, "box");
		assert_non_null(manifest);
		assert_string_equal(manifest->names.items[0].name, "cat");
	}
}

static void names_what_is_wrong_with_a_file(void **state)
{
	static const char *const cases[][2] = {
		{ "absent", "absent: cannot read: No such file" },
		{ "empty", "empty: the file is empty" },
		{ "box.s", "box.s: not an ELF executable" },
		{ "box.o", "box.o: an ELF file, but not an executable" },
		{ "box", "box: the executable is truncated" },
		{ ".", ".: it is a folder" },
		{ "/proc/self/exe", "not a crunched binary" },
	};
	struct fixture *fixture = *state;

	link_sample(fixture, "x86_64-linux");
	assert_int_equal(truncate("box", 200), 0);
	fixture_write(fixture, "empty", "");
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_null(manifest_read(fixture->region, fixture->diag, cases[i][0]));
		fixture_assert_reported(fixture, cases[i][1]);
	}
}

int main()
{
	const struct CMUnitTest tests[] = {
		FIXTURE_TEST(round_trip),
		FIXTURE_TEST(skips_unknown_tags_and_cleans_folders),
		FIXTURE_TEST(refuses_every_truncation),
		FIXTURE_TEST(refuses_bad_records),
		FIXTURE_TEST(reads_any_class_and_byte_order),
		FIXTURE_TEST(names_what_is_wrong_with_a_file),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
