void main() throws IOException {
  Scanner in = new Scanner(Path.of("in"));
  Files.writeString(Path.of("out"), String.valueOf(in.nextInt() + in.nextInt()));
}
