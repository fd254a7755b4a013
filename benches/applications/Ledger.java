import java.math.BigDecimal;
import java.sql.*;
import java.util.Random;

/** Loads, updates and queries an in-memory H2 database through JDBC. */
public class Ledger {
    public static void main(String[] args) throws Exception {
        int rows = Integer.parseInt(args[0]), accounts = rows / 20;
        Random random = new Random(3);
        try (Connection db = DriverManager.getConnection("jdbc:h2:mem:"); Statement sql = db.createStatement()) {
            sql.execute("CREATE TABLE account(id INT PRIMARY KEY, owner VARCHAR, balance DECIMAL(14, 2))");
            sql.execute("CREATE TABLE entry(id INT PRIMARY KEY, account INT, amount DECIMAL(9, 2), booked DATE)");
            sql.execute("CREATE INDEX by_account ON entry(account)");
            sql.execute(
                    "INSERT INTO account SELECT x, 'owner ' || MOD(x, 97), 0 FROM SYSTEM_RANGE(1, " + accounts + ")");
            db.setAutoCommit(false);
            PreparedStatement book =
                    db.prepareStatement("INSERT INTO entry VALUES (?, ?, ?, DATE '2024-01-01' + CAST(? AS INT))");
            PreparedStatement add = db.prepareStatement("UPDATE account SET balance = balance + ? WHERE id = ?");
            for (int id = 0; id < rows; id++) {
                int account = 1 + random.nextInt(accounts);
                BigDecimal amount = BigDecimal.valueOf(random.nextInt(20_000) - 9_000, 2);
                book.setInt(1, id);
                book.setInt(2, account);
                book.setBigDecimal(3, amount);
                book.setInt(4, random.nextInt(365));
                add.setBigDecimal(1, amount); add.setInt(2, account);
                book.execute();
                add.execute();
                if (id % 50 == 0) db.commit();
            }
            for (int month = 1; month <= 12; month++) {
                ResultSet top = sql.executeQuery(
                        "SELECT owner, SUM(amount) total FROM entry JOIN account ON account = account.id"
                        + " WHERE MONTH(booked) = " + month + " GROUP BY owner ORDER BY total DESC, owner LIMIT 1");
                while (top.next()) System.out.println(top.getString(1) + " " + top.getBigDecimal(2));
            }
        }
    }
}
