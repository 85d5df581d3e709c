// The sum overflows.
void main() {
  IO.println(new Scanner(System.in).tokens().mapToInt(Integer::parseInt).sum());
}
