// A GLX driver that is unloaded leaves its blocks behind, which the leak checker would report.
__attribute__((visibility("default"))) int dlclose(void *library) {
  (void)library;
  return 0;
}
