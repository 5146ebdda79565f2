#include <pthread.h>
#include <unistd.h>
void clean(void *text);
static void *run(void *text)
{
	pthread_cleanup_push(clean, text);
	pause();
	pthread_cleanup_pop(0);
	return 0;
}
int cancel(void)
{
	pthread_t thread;
	void *result;
	pthread_create(&thread, 0, run, "cleaned");
	pthread_cancel(thread);
	pthread_join(thread, &result);
	return result != PTHREAD_CANCELED;
}
