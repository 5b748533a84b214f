// The scanners of the gpu loop. They find a construct and where it ends; gpu_parallelize.pl reads it.
#preproc_passes(2)
#use_rules("gpu_parallelize.pl")

#def_module() gpupp_gpu_loop(Construct, Above, Body) {
@goal:-brackets_off, expand_gpu_loop(Construct, Above, Body).
};

#def_module() gpupp_traced_function(Sign) {
@goal:-brackets_off, expand_trace_sign(Sign).
};

#def_module() gpupp_possible_sign(Sign) {
@goal:-brackets_off, expand_possible_sign(Sign).
};

#def_module() gpupp_sign_in_macro(Sign) {
@goal:-brackets_off, refuse_sign_in_macro(Sign).
};

#def_pattern GpuppLoop => gpupp_gpu_loop(source(), //ABOVE/@Source, //BODY/@Source) {
    // In the scanned text a line end is \n and a tab \t. After `vectorized(...)`, whatever stands between `gpu`
    // and the loop's keyword is taken, so that the rules can say what is wrong with it. Without that clause,
    // `gpu` may be a name of the user's, so only a list and directive lines may follow it. An OpenMP line
    // right above is part of the construct. So is a conditional that may hold one, two levels deep: a branch that
    // is off looks empty here, and the rules give back a conditional that holds anything else.
    (^|[^\w$\x80-\xff]|\\[nt])
    @begin
        (
            \#(\s|\\t)*pragma(\s|\\t)+omp((\s|\\t)+[a-z]+)*?(\s|\\t)+(for|loop|simd|taskloop|distribute)\b
            ([^\\]|\\[^n])*\\n(\s|\\[nt])*
        |
            (
                \#(\s|\\t)*if(?=[^;]{0,300}?(OMP|OPENMP|pragma(\s|\\t)+omp))([^\\]|\\[^n])*\\n(\s|\\[nt])*
                (
                    \#(\s|\\t)*(pragma|el)([^\\]|\\[^n])*\\n(\s|\\[nt])*
                |
                    \#(\s|\\t)*if([^\\]|\\[^n])*\\n(\s|\\[nt])*
                    (\#(\s|\\t)*(pragma|el)([^\\]|\\[^n])*\\n(\s|\\[nt])*)*
                    \#(\s|\\t)*endif(\s|\\[nt])*
                )*
                \#(\s|\\t)*endif(\s|\\[nt])*
            )->{ABOVE}
        )?
        ()?=>{Predicates.CODE($)}
        (
            (optimized|collapse)(\s|\\[nt])*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt])*
        )*
        (
            vectorized(\s|\\[nt])*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt])*
            (
                (optimized|collapse)(\s|\\[nt])*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt])*
            )*
            gpu\b([^;\{\}]|\{[^;\{\}]*\})*?([^\w$]|\\[nt])
        |
            gpu((\s|\\[nt])*<([^;\{\}]|\{[^;\{\}]*\})*?>|\s|\\[nt])(\s|\\[nt])*(\#([^\\]|\\[^n])*\\n(\s|\\[nt])*)*
        )
        (for|while)(\s|\\[nt])*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt])*
        ((.*)->{BODY})?=>{Predicates.STATEMENT($)}
    @end
};

#def_pattern GpuppTraced => gpupp_traced_function(source()) {
    // A result type, a name and a bracket follow. Less than that follows a type or a variable named `$`.
    (^|[^\w$\x80-\xff]|\\[nt])
    @begin
        (\$)?=>{Predicates.CODE($)}
    @end
    (\s|\\[nt])+
    (?!(and|or|xor|bitand|bitor|not_eq|and_eq|or_eq|xor_eq|operator)\b)
    (
        \[\[|__attribute__|template\b|
        (::)?[A-Za-z_]([\w:\x80-\xff]|\s*<[^;\{\}\(\)]*>)*(\s|\\[nt]|[*&])+[A-Za-z_\x80-\xff][^;\{\}\(\)]*\(
    )
};

#def_pattern GpuppPossibleSign => gpupp_possible_sign(source()) {
    // It touches a keyword, or stands right before the function's name.
    (^|[^\w$\x80-\xff]|\\[nt])
    @begin
        (\$)?=>{Predicates.CODE($)}
    @end
    (
        (void|bool|char|short|int|long|signed|unsigned|float|double|auto|const|constexpr|static|inline|struct|template)\b|
        (\s|\\[nt])+(?!(and|or|xor|bitand|bitor|not_eq|and_eq|or_eq|xor_eq)\b)[A-Za-z_\x80-\xff][\w:\x80-\xff]*(\s|\\[nt])*\(
    )
};

#def_pattern GpuppSignInMacro => gpupp_sign_in_macro(source()) {
    // Scanners do not see what a function-like macro expands to.
    (^|\\n)(\s|\\t)*\#(\s|\\t)*define(\s|\\t)+\w+\([^\)]*\)((\s|\\t)*(static|inline)\b)*(\s|\\t)*
    @begin
        \$
    @end
    (\s|\\t)+(?!(and|or|xor)\b)\w+(\s|\\t|[*&])+\w[^;=\{\}\(\)]*\(
};

#add_scan(GpuppLoop, GpuppTraced, GpuppPossibleSign, GpuppSignInMacro)
