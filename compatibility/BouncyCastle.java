// needs: org.bouncycastle:bcprov-jdk18on:1.81
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** Derives a key, encrypts and signs with a security provider from a signed jar. */
public class BouncyCastle {
  public static void main(String[] args) throws Exception {
    var provider = new BouncyCastleProvider();
    byte[] text = "hello".getBytes();
    var key = new SecretKeySpec(SCrypt.generate(text, text, 16384, 8, 1, 32), "AES");
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding", provider);
    cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, new byte[12]));
    System.out.println(HexFormat.of().formatHex(cipher.doFinal(text)));

    var pair = KeyPairGenerator.getInstance("ML-DSA", provider).generateKeyPair();
    Signature signature = Signature.getInstance("ML-DSA", provider);
    signature.initSign(pair.getPrivate());
    signature.update(text);
    byte[] signed = signature.sign();
    signature.initVerify(pair.getPublic());
    signature.update(text);
    System.out.println(signature.verify(signed));
  }
}
