import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.*;

/** Writes and reads beans and trees with Jackson. */
public class Feed {
    public static class Post {
        public long id;
        public String author, text;
        public double score;
        public List<String> tags = new ArrayList<>();
        public Map<String, Integer> reactions = new LinkedHashMap<>();
        private boolean pinned;
        public boolean isPinned() { return pinned; }
        public void setPinned(boolean pinned) { this.pinned = pinned; }
    }

    public static void main(String[] args) throws Exception {
        ObjectMapper mapper = new ObjectMapper();
        Random random = new Random(5);
        long sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) {
            Post[] posts = new Post[200];
            for (int i = 0; i < posts.length; i++) {
                Post post = posts[i] = new Post();
                post.id = random.nextLong(1L << 50);
                post.author = "user" + random.nextInt(500);
                post.text = "Zoë said \"" + Long.toString(post.id, 36) + "\"\n".repeat(i % 4);
                post.score = random.nextInt(100_000) / 64.0;
                for (int t = 0; t < i % 5; t++) {
                    post.tags.add("tag" + t);
                    post.reactions.put("r" + t, random.nextInt(99));
                }
                post.setPinned(i % 7 == 0);
            }
            byte[] json = mapper.writeValueAsBytes(posts);
            for (Post post : mapper.readValue(json, Post[].class)) sum += post.id % 1000 + post.tags.size();
            for (JsonNode node : mapper.readTree(json)) sum += node.path("reactions").path("r1").asInt();
        }
        System.out.println(sum);
    }
}
