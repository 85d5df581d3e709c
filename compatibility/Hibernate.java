// needs: org.hibernate.orm:hibernate-core:7.0.5.Final
// needs: org.hsqldb:hsqldb:2.7.4
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.cfg.Configuration;

/** Stores an entity, then reads it through a lazy proxy and a query. */
public class Hibernate {
  @Entity(name = "Book")
  public static class Book {
    @Id int id = 1;
    String title;

    public String title() {
      return title;
    }
  }

  public static void main(String[] args) {
    try (var sessions =
        new Configuration()
            .addAnnotatedClass(Book.class)
            .setProperty("hibernate.connection.url", "jdbc:hsqldb:mem:books")
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .buildSessionFactory()) {
      var book = new Book();
      book.title = "Ariel";
      sessions.inTransaction(session -> session.persist(book));
      sessions.inTransaction(
          session -> {
            Book lazy = session.getReference(Book.class, 1);
            System.out.println((lazy.getClass() != Book.class) + " " + lazy.title());
            System.out.println(
                session.createQuery("select upper(title) from Book", String.class).list());
          });
    }
  }
}
