#define TWICE(x) (x * 2)
#define SQUARE(x) ((x) * (x))
#define HALF(x) ((x) / 2)
#define NOTHING() 1
#define lerp mix
#define SUM 1 + 2
#ifndef GUARDED
#define GUARDED(x) (x * 3)
#endif
#if SUM == 3
#define CHOSEN 2.0
#else
#define CHOSEN 5.0
#endif
float doubled = amount * 2, unset,
  last[2] = float[](doubled, 4);
highp float later = time;
float count() { return 7.0; }
float counted = count();
void deform(inout Vertex v) { v.uv.x = TWICE(SQUARE(SUM)) + lerp(0, 1, GUARDED(CHOSEN)); }
