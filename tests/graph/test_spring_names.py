"""Thymeleaf's templates, Spring Data's derived queries and MyBatis's statements."""

import pytest

from bridge.graph.lookups.typed.derived import criteria_of
from bridge.languages.frameworks.lookups import name_frameworks

JAVA, PAGES = "src/main/java/club/", "src/main/resources/templates/"
SHOW, PARTS, MAPPER = f"{PAGES}members/show.html", f"{PAGES}parts.html", "src/main/resources/MemberMapper.xml"
MESSAGES = "src/main/resources/messages.properties"
RECORDS = {
    f"{JAVA}Person.java": """
        package club;
        public class Person implements java.io.Serializable {
            private String lastName;
            public String getLastName() { return lastName; }
            public void setLastName(String lastName) { this.lastName = lastName; }
        }
    """,
    f"{JAVA}Member.java": """
        package club;
        import java.util.List;
        public class Member extends Person {
            private String city;
            private Team team;
            public List<Team> getFormer() { return null; }
            public boolean isActive() { return true; }
        }
    """,
    f"{JAVA}Team.java": """
        package club;
        public class Team {
            public String title;
            private String city;
            public String badge(int size) { return ""; }
        }
    """,
}
VIEWS = RECORDS | {
    f"{JAVA}Members.java": """
        package club;
        import org.springframework.stereotype.Controller;
        @Controller
        class Members {
            private static final String FORM = "members/form";
            @GetMapping("/show")
            String show(Model model) {
                var found = new Member();
                model.addAttribute("who", found);
                return "members/show";
            }
            @PostMapping("/form")
            String save(Member member) { return member == null ? FORM : "redirect:/show"; }
            @GetMapping("/ping") @ResponseBody
            String ping() { return "members/pong"; }
        }
    """,
    SHOW: """
        <h1 th:text="|It's ${who.lastName}|" th:title="#{member.title}">lastName</h1>
        <li th:each="one, state : ${who.former}" th:if="${state.odd and who.active}">
          <b th:text="${one.title + ' ' + one.badge(2)}"></b>
          <i th:replace="~{parts :: card(${one})}"></i>
        </li>
        <p>[[${#strings.trim(who?.lastName)}]]</p> <!-- ${who.gone} -->
    """,
    f"{PAGES}members/form.html": '<form th:object="${member}">\n<input th:field="*{lastName}">\n</form>\n',
    PARTS: '<div th:fragment="card(team)" th:with="own=${team}"><b th:text="${own.title}"></b></div>\n',
    MESSAGES: "member.title = Member\n",
}
QUERIES = RECORDS | {
    f"{JAVA}Members.java": """
        package club;
        import org.springframework.data.jpa.repository.JpaRepository;
        interface Members extends JpaRepository<Member, Long> {
            Member findByLastNameIgnoreCaseAndCityIn(String name, String[] cities);
            int countByTeamCityOrderByTeam_TitleDesc(String city);
            @Query("select m from Member m") Member findByAnything();
            Member findById(Long id);
            default Member any() { return findByLastNameIgnoreCaseAndCityIn("", null); }
        }
    """,
}
MAPPERS = RECORDS | {
    f"{JAVA}MemberMapper.java": """
        package club;
        import java.util.List;
        import org.apache.ibatis.annotations.Param;
        public interface MemberMapper {
            Member lookUp(long key);
            int store(Member member);
            int move(@Param("all") List<Member> members, @Param("to") Team team);
            @Select("select 1") int ping();
        }
    """,
    MAPPER: """
        <?xml version="1.0" encoding="UTF-8"?>
        <!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mybatis-3-mapper.dtd">
        <mapper namespace="club.MemberMapper">
          <resultMap id="whole" type="club.Member">
            <result column="town" property="city"/>
            <association property="team"><result column="t" property="city"/></association>
          </resultMap>
          <sql id="named">name = #{lastName,jdbcType=VARCHAR}</sql>
          <select id="lookUp" resultMap="whole">select * from members where id = #{anything}</select>
          <update id="store">update members set <include refid="named"/><if test="city != null">, x = 1</if></update>
          <update id="move"><!-- #{gone} -->
            <foreach collection="all" item="one"><![CDATA[ a < #{one.city} ]]></foreach>
            #{to.title}
          </update>
        </mapper>
    """,
}


def rows(repo, selector):
    found = repo.result("references", selector, limit=0).references
    named = (row for row in found if row.through in ("template", "string"))
    return {
        (row.path.rpartition("/")[2], row.line, *[row.confidence] * (row.confidence != "dispatch")) for row in named
    }


def added(repo, selector, new):
    return "\n".join(line for line in repo.result("rename", selector, new).patch.splitlines() if line[0] == "+")


def breaks(repo, selector, new):
    return {gap.detail.split()[0].rpartition("/")[2] for gap in repo.bridge.rename(selector, new).gaps}


def check_each(repo, files, cases):
    """The files are healthy, and each edit brings exactly one problem."""
    repo.commit()
    result = repo.write(files).bridge.check().results[0]
    assert [row for row in (*result.problems, *result.doubts) if row.kind == "name"] == []
    repo.commit()
    for path, old, new, name, line, message in cases:
        repo.edit(path, old, new) if old else repo.write({path: None})
        found = [row for row in repo.bridge.check().results[0].problems if row.kind == "name"]
        assert [(row.path.rpartition("/")[2], row.line, row.message[: len(message)]) for row in found] == [
            (name, line, message)
        ]
        repo.git("checkout", ".")


def test_thymeleaf_takes_members_of_the_model(repo):
    repo.write(VIEWS)
    assert rows(repo, "getLastName") == {("show.html", 1), ("show.html", 6), ("form.html", 2)}
    assert rows(repo, "setLastName") == {("form.html", 2)}
    assert rows(repo, "isActive") == {("show.html", 2)}
    assert rows(repo, "Team.title") == {("show.html", 3), ("parts.html", 1)}
    assert repo.callers("Team.badge") == {(SHOW, 3): "dispatch"}
    assert rows(repo, PARTS) == {("show.html", 4)}
    assert ("Members.java", 13) in rows(repo, f"{PAGES}members/form.html")
    assert "own.heading" in added(repo, "Team.title", "heading")
    assert breaks(repo, "isActive", "isPaying") == {"show.html:2"}
    repo.write({f"{PAGES}box.html": """<p th:replace="~{parts :: card('active')}">"""})
    assert breaks(repo, "isActive", "isPaying") == {"show.html:2", "box.html:1"}


def test_check_reads_thymeleaf(repo):
    controller = f"{JAVA}Members.java"
    check_each(repo, VIEWS, [
        (SHOW, "who.active", "who.activ", "show.html", 2, "Member has no member activ; did you mean active?"),
        (SHOW, "who.active", "who.city", "show.html", 2, "Member has no member city"),
        (f"{JAVA}Member.java", "isActive", "isPaying", "show.html", 2, "Member has no member active"),
        (controller, '"members/show"', '"members/view"', "Members.java", 10, "no template is named members/view"),
        (f"{PAGES}members/form.html", None, None, "Members.java", 13, "no template is named members/form"),
        (PARTS, "card(", "tile(", "show.html", 4, "parts.html has no fragment card"),
        (MESSAGES, "member.title", "heading", "show.html", 1, "no message has the key member.title"),
        (SHOW, "#{member.title}", "#{member.title", "show.html", 1, "this expression is not closed"),
    ])  # fmt: skip
    repo.edit(controller, '"who"', '"person"')
    assert "nothing gives this template who" in {row.message for row in repo.bridge.check().results[0].doubts}


@pytest.mark.parametrize(("name", "paths"), [
    ("findDistinctByNameOrOriginIsNotNullAndLoginIn", ["Name", "Origin", "Login"]),
    ("findTop3ByAgeLessThanEqualOrderByOrderDateDescNameAsc", ["Age", "OrderDate", "Name"]),
    ("existsByEmailContainingIgnoreCaseAndCityAllIgnoreCase", ["Email", "City"]),
    ("findAllByOrderByDescription", ["Description"]),
    ("findAllBy", []),
    ("refresh", None),
])  # fmt: skip
def test_the_criteria_in_a_methods_name(name, paths):
    spans = criteria_of(name, name_frameworks()["spring_data"].derived)
    assert (spans and [name[start:end] for start, end in spans]) == paths


def test_a_derived_query_uses_fields(repo):
    repo.write(QUERIES)
    assert rows(repo, "Member.city") == rows(repo, "Person.lastName") == {("Members.java", 4)}
    assert rows(repo, "Team.city") == rows(repo, "Team.title") == rows(repo, "Member.team") == {("Members.java", 5)}
    assert breaks(repo, "Team.city", "town") == {"Members.java:5"}
    query = "findByLastNameIgnoreCaseAndCityIn"
    assert (
        breaks(repo, query, "findByName") == breaks(repo, query, query.replace("find", "delete")) == {"Members.java:4"}
    )
    assert breaks(repo, query, query.replace("find", "readOne")) == set()


def test_check_reads_derived_queries(repo):
    check_each(repo, QUERIES, [
        (f"{JAVA}Member.java", "String city", "String town", "Members.java", 4, "Member has no field city"),
        (f"{JAVA}Team.java", "String title", "String name", "Members.java", 5, "Team has no field title"),
        (f"{JAVA}Members.java", "CityIn", "CtiyIn", "Members.java", 4, "Member has no field ctiy; did you mean city?"),
    ])  # fmt: skip


def test_a_mapper_uses_methods_properties_and_classes(repo):
    repo.write(MAPPERS)
    assert rows(repo, "Member.city") == {("MemberMapper.xml", line) for line in (5, 10, 12)}
    assert rows(repo, "Team.city") == {("MemberMapper.xml", 6)}
    assert rows(repo, "getLastName") == {("MemberMapper.xml", 8)}
    assert rows(repo, MAPPER) == {("MemberMapper.java", line) for line in (5, 6, 7)}
    assert 'id="fetch"' in added(repo, "lookUp", "fetch")
    assert 'type="club.Fellow"' in added(repo, "Member", "Fellow")
    patch = added(repo, "Member.city", "place")
    assert [text for text in ('property="place"', 'test="place !=', "#{one.place}") if text not in patch] == []
    assert "association" not in patch


def test_check_reads_mappers(repo):
    interface = f"{JAVA}MemberMapper.java"
    check_each(repo, MAPPERS, [
        (interface, "store(", "save(", "MemberMapper.java", 6, "MemberMapper.xml has no statement save"),
        (MAPPER, 'id="lookUp"', 'id="lookup"', "MemberMapper.java", 5, "MemberMapper.xml has no statement lookUp"),
        (interface, '"to"', '"team"', "MemberMapper.xml", 13, "move has no parameter to"),
        (f"{JAVA}Team.java", "String city", "String town", "MemberMapper.xml", 6, "Team has no member city"),
        (MAPPER, "one.city", "one.ctiy", "MemberMapper.xml", 12, "Member has no member ctiy; did you mean city?"),
        (MAPPER, 'id="whole"', 'id="full"', "MemberMapper.xml", 9, "MemberMapper.xml has nothing named whole"),
        (MAPPER, 'club.Member"', 'club.Membre"', "MemberMapper.xml", 4, "no class is named club.Membre"),
        (MAPPER, "x = 1", "x < 1", "MemberMapper.xml", 10, "it is not XML"),
    ])  # fmt: skip


def test_a_template_that_no_controller_renders_is_unused(repo):
    page = '<b th:text="${who}"></b>\n'
    repo.write(VIEWS | {f"{PAGES}members/old.html": page, f"{PAGES}error.html": page})
    listed = {row.id: row.confidence for row in repo.result("unused").symbols if row.id.startswith(PAGES)}
    assert listed == {f"{PAGES}members/old.html": "possible"}
