def test_generated_members_are_uses_of_their_field(repo):
    repo.write({
        "Post.java": """
            @lombok.Data @lombok.Builder
            class Post { private String slug; private boolean draft; private Tag tag; }
        """,
        "Tag.java": "class Tag { @lombok.Getter private String slug; }\n",
        "Link.java": "record Link(String slug) {}\n",
        "Api.java": """
            class Api {
              void show(Post post, Tag tag, Link link) {
                post.getSlug();
                post.setSlug("a");
                Post.builder().draft(true).slug("a");
                tag.getSlug();
                post.getTag().getSlug();
                link.slug();
                post.isDraft();
              }
            }
        """,
    })  # fmt: skip

    def uses(selector):
        rows = repo.result("references", selector, timeout=240).references
        assert not [row for row in rows if row.confidence == "possible" and row.through == "generated"]
        return [(row.line, row.role) for row in rows if row.confidence != "possible"]

    assert uses("Post.slug") == [(3, "read"), (4, "write"), (5, "write")]
    assert uses("Tag.getSlug") == [(6, "read"), (7, "read")]
    assert uses("Post.isDraft") == [(5, "write"), (9, "read")]
    assert [line for line, _ in uses("Link.slug")] == [8]
    assert "Post.java::Post.draft" in {row.callee for row in repo.result("callees", "show").callees}
