// Never takes the number that it has seen.
void main() {
  Scanner in = new Scanner(System.in);
  long sum = 0;
  while (in.hasNextLong()) sum++;
  IO.println(sum);
}
