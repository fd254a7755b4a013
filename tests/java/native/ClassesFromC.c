#include <jni.h>
#include <stdio.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define METHOD(result, name, ...) \
    JNIEXPORT result JNICALL Java_ClassesFromC_##name(JNIEnv *env, jclass own, ##__VA_ARGS__)
/* The few copies are left to the end of the process. */
#define TEXT(string) ((string) ? (*env)->GetStringUTFChars(env, string, NULL) : NULL)

METHOD(jint, version) { return (*env)->GetVersion(env); }

#define ADVANCE(Type, letter) \
    field = (*env)->GetFieldID(env, type, "i" #Type, letter); \
    (*env)->Set##Type##Field(env, values, field, (*env)->Get##Type##Field(env, values, field) + 1); \
    field = (*env)->GetStaticFieldID(env, type, "s" #Type, letter); \
    (*env)->SetStatic##Type##Field(env, type, field, (*env)->GetStatic##Type##Field(env, type, field) + 1);

METHOD(void, advanceFields, jobject values) {
    jclass type = (*env)->GetObjectClass(env, values);
    jfieldID field;
    ADVANCE(Boolean, "Z") ADVANCE(Byte, "B") ADVANCE(Char, "C") ADVANCE(Short, "S")
    ADVANCE(Int, "I") ADVANCE(Long, "J") ADVANCE(Float, "F") ADVANCE(Double, "D")
    jfieldID mine = (*env)->GetFieldID(env, type, "iObject", "Ljava/lang/Object;");
    jfieldID shared = (*env)->GetStaticFieldID(env, type, "sObject", "Ljava/lang/Object;");
    jobject first = (*env)->GetObjectField(env, values, mine);
    (*env)->SetObjectField(env, values, mine, (*env)->GetStaticObjectField(env, type, shared));
    (*env)->SetStaticObjectField(env, type, shared, first);
}

METHOD(jclass, find, jstring name) { return (*env)->FindClass(env, TEXT(name)); }
METHOD(jclass, superclass, jclass type) { return (*env)->GetSuperclass(env, type); }
METHOD(jobject, module, jclass type) { return (*env)->GetModule(env, type); }
METHOD(jobject, allocate, jclass type) { return (*env)->AllocObject(env, type); }

METHOD(jclass, define, jstring name, jobject loader, jbyteArray array) {
    jbyte *bytes = (*env)->GetByteArrayElements(env, array, NULL);
    jclass type = (*env)->DefineClass(env, TEXT(name), loader, bytes, (*env)->GetArrayLength(env, array));
    (*env)->ReleaseByteArrayElements(env, array, bytes, JNI_ABORT);
    return type;
}

METHOD(jstring, relate, jclass one, jclass other, jobject object) {
    char answer[] = {'0' + (*env)->IsAssignableFrom(env, one, other), '0'
        + (*env)->IsInstanceOf(env, object, other), 0};
    return (*env)->NewStringUTF(env, answer);
}

METHOD(jobject, member, jclass type, jstring java_name, jstring java_descriptor, jboolean is_static) {
    const char *name = TEXT(java_name), *descriptor = TEXT(java_descriptor);
    if (descriptor[0] == '(') {
        jmethodID method = (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(env, type, name, descriptor);
        return method ? (*env)->ToReflectedMethod(env, type, method, is_static) : NULL;
    }
    jfieldID field = (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(env, type, name, descriptor);
    return field ? (*env)->ToReflectedField(env, type, field, is_static) : NULL;
}

METHOD(jobject, roundTrip, jobject member, jclass holder, jboolean is_field, jboolean is_static) {
    return is_field ? (*env)->ToReflectedField(env, holder, (*env)->FromReflectedField(env, member), is_static)
                    : (*env)->ToReflectedMethod(env, holder, (*env)->FromReflectedMethod(env, member), is_static);
}

/* The exception outlasts the calls that may follow it. */
METHOD(jobject, raise, jthrowable exception) {
    printf("%d ", (*env)->Throw(env, exception));
    fflush(stdout);
    (*env)->DeleteLocalRef(env, exception);
    (*env)->PushLocalFrame(env, 1);
    return (*env)->PopLocalFrame(env, own);
}

METHOD(jobject, raiseNew, jclass type, jstring message) {
    printf("%d ", (*env)->ThrowNew(env, type, TEXT(message)));
    fflush(stdout);
    return NULL;
}

METHOD(jthrowable, intercept, jobject action, jboolean describes) {
    (*env)->CallVoidMethod(env, action, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, action), "run", "()V"));
    jthrowable exception = (*env)->ExceptionOccurred(env);
    int before = (*env)->ExceptionCheck(env);
    (describes ? (*env)->ExceptionDescribe : (*env)->ExceptionClear)(env);
    printf("%d %d ", before, (*env)->ExceptionCheck(env));
    fflush(stdout);
    return exception;
}

METHOD(jstring, monitors, jobject lock) {
    jmethodID notify = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, lock), "notify", "()V");
    for (int i = 0; i < 2; i++) printf("%d ", (*env)->MonitorEnter(env, lock));
    for (int i = 0; i < 2; i++) {
        (*env)->CallVoidMethod(env, lock, notify);
        printf("%d ", (*env)->MonitorExit(env, lock));
    }
    printf("%d ", (*env)->ExceptionCheck(env));
    printf("%d ", (*env)->MonitorExit(env, lock));
    fflush(stdout);
    return NULL;
}
