// Uses SQLite through JNI, which calls back into Java for a function of our own.
import java.sql.*;
import org.sqlite.Function;

public class Database {
    public static void main(String[] args) throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:sqlite::memory:")) {
            Function.create(database, "mirrored", new Function() {
                @Override
                protected void xFunc() throws SQLException {
                    result(new StringBuilder(value_text(0)).reverse().toString());
                }
            });
            Statement statement = database.createStatement();
            statement.execute("create table item (id integer primary key, name text, price real, code blob)");
            PreparedStatement insert = database.prepareStatement("insert into item values (?, ?, ?, ?)");
            for (int id = 0; id < 2000; id++) {
                insert.setInt(1, id);
                insert.setString(2, "café " + id % 3);
                insert.setDouble(3, id / 4.0);
                insert.setBytes(4, new byte[id % 7]);
                insert.execute();
            }
            ResultSet rows = statement.executeQuery(
                    "select mirrored(name), sum(price), sum(length(code)) from item group by 1");
            while (rows.next()) System.out.println(rows.getString(1) + " " + rows.getDouble(2) + " " + rows.getLong(3));
            try {
                insert.execute();
            } catch (SQLException duplicate) {
                System.out.println(duplicate.getMessage());
            }
        }
    }
}
