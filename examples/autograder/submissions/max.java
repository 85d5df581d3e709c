// Has a type error.
void main() {
  long sum = "6";
}
