#include <jni.h>
#include <stdio.h>

#define EACH_RESULT(X) X(Boolean, jboolean, "Z") X(Byte, jbyte, "B") X(Char, jchar, "C") X(Short, jshort, "S") \
    X(Int, jint, "I") X(Long, jlong, "J") X(Float, jfloat, "F") X(Double, jdouble, "D") \
    X(Object, jobject, "Ljava/lang/Object;")

static void show_number(JNIEnv *env, long double value) {
    (void) env;
    printf(" %.19Lg", value);
}

static void show_object(JNIEnv *env, jobject value) {
    const char *text = value ? (*env)->GetStringUTFChars(env, value, NULL) : NULL;
    printf(" %s", text ? text : "null");
    if (text) (*env)->ReleaseStringUTFChars(env, value, text);
}

#define SHOW(value) _Generic(value, jobject: show_object, default: show_number)(env, value)

/* Passes 1 to the plain form, 2 in a va_list and 3 in an array. */
#define THREE_FORMS(show, function, ...) \
    show((*env)->function(env, __VA_ARGS__, 1)); \
    va_start(list, derived); \
    show((*env)->function##V(env, __VA_ARGS__, list)); \
    va_end(list); \
    show((*env)->function##A(env, __VA_ARGS__, &(jvalue) {.i = 3}));

#define CALL(Type, show, letter) { \
    jmethodID method = (*env)->GetMethodID(env, base, "m" #Type, "(I)" letter); \
    jmethodID other = (*env)->GetStaticMethodID(env, derived, "s" #Type, "(I)" letter); \
    THREE_FORMS(show, Call##Type##Method, receiver, method) \
    THREE_FORMS(show, CallNonvirtual##Type##Method, receiver, base, method) \
    THREE_FORMS(show, CallStatic##Type##Method, derived, other) \
    printf(" from %s\n", #Type); \
    fflush(stdout); \
}
#define CALL_AND_SHOW(Type, type, letter) CALL(Type, SHOW, letter)

static void call_all(JNIEnv *env, jobject receiver, jclass base, jclass derived, ...) {
    va_list list;
    EACH_RESULT(CALL_AND_SHOW)
    CALL(Void, (void), "V")
}

JNIEXPORT void JNICALL Java_CallsFromC_callAll(JNIEnv *env, jclass own, jobject receiver, jclass base, jclass derived) {
    (void) own;
    call_all(env, receiver, base, derived, 2);
}

static jobject construct_from_list(JNIEnv *env, jclass type, jmethodID constructor, ...) {
    va_list list;
    va_start(list, constructor);
    jobject object = (*env)->NewObjectV(env, type, constructor, list);
    va_end(list);
    return object;
}

JNIEXPORT void JNICALL Java_CallsFromC_construct(JNIEnv *env, jclass own, jclass type, jobject text) {
    (void) own;
    jmethodID constructor = (*env)->GetMethodID(env, type, "<init>", "(ZBCSIJFDLjava/lang/Object;FDFDFDFDJ)V");
#define ARGUMENTS 1, -2, 65535, -4, 5, (jlong) 6 << 40, 7.5f, 8.5, text, 1.f, 2., 3.f, 4., 5.f, 6., 7.f, 8., (jlong) -9
    jvalue array[18];
    for (int i = 0; i < 18; i++) array[i].j = -1;
    array[0].z = 0, array[1].b = 2, array[2].c = 3, array[3].s = 4, array[4].i = 5;
    array[6].f = .5f, array[7].d = .25, array[8].l = NULL;
    for (int i = 9; i < 17; i += 2) array[i].f = i, array[i + 1].d = -i;
    jobject made[] = {
        (*env)->NewObject(env, type, constructor, ARGUMENTS),
        construct_from_list(env, type, constructor, ARGUMENTS),
        (*env)->NewObjectA(env, type, constructor, array),
    };
    for (int i = 0; i < 3; i++) printf("%d", made[i] && (*env)->IsInstanceOf(env, made[i], type));
    printf("\n");
    fflush(stdout);
}

JNIEXPORT jobject JNICALL Java_CallsFromC_throughInterface(JNIEnv *env, jclass own, jobject greeter, jclass type) {
    (void) own;
    return (*env)->CallObjectMethod(env, greeter, (*env)->GetMethodID(env, type, "greet", "()Ljava/lang/String;"));
}

JNIEXPORT void JNICALL Java_CallsFromC_callAbstract(JNIEnv *env, jclass own, jobject receiver, jclass base) {
    (void) own;
    (*env)->CallNonvirtualVoidMethod(env, receiver, base, (*env)->GetMethodID(env, base, "missing", "()V"));
}

JNIEXPORT jint JNICALL Java_CallsFromC_bounce(JNIEnv *env, jclass own, jint depth) {
    return (*env)->CallStaticIntMethod(env, own, (*env)->GetStaticMethodID(env, own, "back", "(I)I"), depth);
}
