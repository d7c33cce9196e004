import subprocess

from bridge.base.folders import data_folder


def pom(*artifacts):
    dependencies = "".join(
        f"<dependency><groupId>org.shop</groupId><artifactId>{name}</artifactId><version>${{shop}}</version></dependency>"
        for name in artifacts
    )
    properties = "<properties><shop>1.0</shop></properties>"
    return f'<project xmlns="http://maven.apache.org/POM/4.0.0">{properties}<dependencies>{dependencies}</dependencies></project>'


def test_maven_modules_and_jars_without_running_a_build(desk, monkeypatch):
    monkeypatch.setenv("CODEBRIDGE_DATA", data_folder())
    monkeypatch.setenv("HOME", str(desk.outside))
    repository = desk.outside / ".m2/repository/org/shop/tools/1.0"
    desk.write({repository / "tools/Tool.java": "package tools; public class Tool { public void work() {} }"})
    subprocess.run(["javac", "tools/Tool.java"], cwd=repository, check=True)
    subprocess.run(["jar", "cf", "tools-1.0.jar", "tools/Tool.class"], cwd=repository, check=True)
    desk.plant("gradlew")
    desk.plant("mvnw")
    main = """
        package app;
        class Main {
          static void work() {}
          void run(core.Job job, tools.Tool tool, absent.Thing thing, java.util.List<core.Job> jobs) {
            String text = "😀"; job.work(); // => core/src/main/java/core/Job.java:2
            jobs.forEach(each -> each.work()); // => core/src/main/java/core/Job.java:2
            tool.work(); // => outside
            thing.work(); // => nothing
          }
        }
    """
    test = "package app;\nclass MainTest {{ void test() {{ Main.work(); }} }} // => {}/src/main/java/app/Main.java:3\n"
    files = {
        "build.gradle": "",
        "core/pom.xml": pom(),
        "core/src/main/java/module-info.java": "module core {}\n",
        "core/src/main/java/core/Job.java": "package core;\npublic class Job { public void work() {} }\n",
    }
    for name in ("api", "jobs"):
        files[f"{name}/pom.xml"] = pom("tools", "absent")
        files[f"{name}/src/main/java/app/Main.java"] = main
        files[f"{name}/src/test/java/app/MainTest.java"] = test.format(name)
    desk.check("work", files)
    assert ["(absent)" in note for note in desk.notes()] == [True]
    assert not desk.evidence.exists()
    (log,) = (desk.outside / "cache/logs").iterdir()
    assert "Gradle version" not in log.read_text() or "UnknownHostException" in log.read_text()
