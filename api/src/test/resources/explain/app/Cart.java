/** Both the shop and its plugin ship this class. */
public class Cart {}
