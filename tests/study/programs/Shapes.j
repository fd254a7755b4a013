; One of each kind of statement.
.bytecode 49.0
.source Shapes.j
.class public Shapes
.super java/lang/Object
.implements java/lang/Runnable

.field private static final LIMIT J = 5000000000
.field static half F = 0.5
.field static greeting Ljava/lang/String; = "tab\there; \"quoted\" \u00e9\101"

.method public <init>()V
    aload_0
    invokenonvirtual java/lang/Object/<init>()V
    return
.end method

.method public run()V
    .throws java/lang/IllegalStateException
    .limit stack 2
    getstatic java/lang/System/out Ljava/io/PrintStream;   ; a comment after a descriptor
    getstatic Shapes/greeting Ljava/lang/String;
    invokevirtual java/io/PrintStream/println(Ljava/lang/String;)V
    return
.end method

.method static show(D)V
    .limit stack 3
    getstatic java.lang.System.out Ljava/io/PrintStream;
    dload_0
    invokevirtual java/io/PrintStream/println(D)V
    return
.end method

.method static pick(I)I
    .var 0 is key I from Start to Other
Start:
    iload_0
    tableswitch -1 0
        Minus
        Zero
        default : Sparse
Minus: bipush -128
    ireturn
Zero :
    ldc 0xffffffff
    ireturn
Sparse:
    iload 0
    lookupswitch
        100 : Minus
        7: Zero
        default:Other
Other:
    sipush 300
    ireturn
.end method

.method static twice(I)I
    .limit stack 2
    .limit locals 2
    jsr Double
    jsr Double
    iload_0
    ireturn
Double:
    aconst_null
    swap
    astore_1
    pop
    iload_0
    iconst_2
    imul
    istore_0
    ret 1
.end method

.method public static main([Ljava/lang/String;)V
    .limit stack 4
    .limit locals 300
    .catch java/lang/ArithmeticException from Try to Caught using Caught
    new Shapes
    dup
    invokespecial Shapes/<init>()V
    invokeinterface java/lang/Runnable/run()V 1
    getstatic Shapes/LIMIT J
    ldc2_w 7
    ladd
    l2d
    ldc2_w 0.1
    dadd
    invokestatic Shapes/show(D)V
    iconst_m1
    istore 299
Next:
    iload 299
    invokestatic Shapes/pick(I)I
    invokestatic Shapes/twice(I)I
    i2f
    getstatic Shapes/half F
    fmul
    f2d
    invokestatic Shapes/show(D)V
    iinc 299 4
    iload 299
    bipush 8
    if_icmplt Next
Try:
    iconst_1
    iconst_0
    idiv
    return
Caught:
    invokevirtual java/lang/Throwable/getStackTrace()[Ljava/lang/StackTraceElement;
    iconst_0
    aaload
    invokevirtual java/lang/StackTraceElement/getLineNumber()I
    i2d
    invokestatic Shapes/show(D)V
    return
.end method
