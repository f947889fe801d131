#include <syslog.h>

int load_config(void);

int main(void) {
  openlog("demo", 0, LOG_USER);
  syslog(LOG_INFO, "%d entries", load_config());
  closelog();
}
