// OpenGL ES links no program without a fragment stage, even if nothing is rasterised.
void main() {}
