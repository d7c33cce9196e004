;! name = "JNI"
;! languages = ["c", "cpp", "rust"]
;! signs = ["JNIEnv", "JNIEXPORT"]
;! users = ["jvm"]
;! spelling = "jni"
;! declared_by_users = true
;! entrance = "exported to Java"

((identifier) @export (#match? @export "^Java_"))
