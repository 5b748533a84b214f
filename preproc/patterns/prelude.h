// Read for every input. These scanners run last, and see only what no library has claimed: an annotation
// with a mistake in it, or in a file that lacks the include. None of it can be plain C++, short of macros,
// and the rules give the text back where a macro explains it.
#use_rules("syntax/near_miss.pl")

#def_module() gpupp_near_miss(Kind, Text) {
@goal:-brackets_off, gpupp_report_near_miss(Kind, Text).
};

// `optimised(0.5)` or `colapse(2)` before an annotation.
#def_pattern GpuppStrayClause => gpupp_near_miss('clause', source()) {
    (^|[^\w$\x80-\xff]|\\[nt])
    @begin
        ([oO][pPtT]\w*|[cC][oO][lL]\w*)?=>{Predicates.CODE($)}
    @end
    ((\s|\\[nt])+|(\s|\\[nt])*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt])*)
    ((optimized|collapse)(\s|\\[nt])*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt])*)*
    (
        vectorized(\s|\\[nt])*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt])*(gpu|collapse)\b|
        gpu((\s|\\[nt])*<[^;\{\}]*?>|\s|\\[nt])(\s|\\[nt])*(for|while)\b
    )
};

// `vectorized(...)`, and then the rest of an annotation or the loop itself.
#def_pattern GpuppStrayVectorized => gpupp_near_miss('annotation', source()) {
    (^|[^\w$\x80-\xff]|\\[nt])
    @begin
        (vectorized)?=>{Predicates.CODE($)}(\s|\\[nt])*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt])*
        (\w+(\s|\\[nt])*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt])*)*?
        (gpu(\s|\\[nt])*<[^;\{\}]*|(\w*(\s|\\[nt])*<[^;\{\}]*?>(\s|\\[nt])*)?(for|while|do)\b)
    @end
};

// `gpu` and a loop, with no `vectorized(...)` before them.
#def_pattern GpuppStrayWord => gpupp_near_miss('annotation', source()) {
    (^|[^\w$\x80-\xff]|\\[nt])
    @begin
        (gpu)?=>{Predicates.CODE($)}
        ((\s|\\[nt])*<[^;\{\}]*?>|\s|\\[nt])(\s|\\[nt])*(for|while|do)\b
    @end
};

// Scanners do not see what a function-like macro expands to.
#def_pattern GpuppLoopInMacro => gpupp_near_miss('macro', source()) {
    (^|\\n)(\s|\\t)*\#(\s|\\t)*define(\s|\\t)+\w+\(([^\\\x22]|\\[^n])*?
    @begin
        \b(vectorized(?=\s*\()|gpu)
    @end
    (\s*\(((.*)\))?=>{Predicates.BAL($,')')}(\s|\\[nt\\])*gpu\b|(\s*<[^;\{\}]*?>|\s)(\s|\\[nt\\])*(for|while)\b)
};

#def_pattern GpuppStraySign => gpupp_near_miss('sign', source()) {
    (^|[;\{\}]|\\n)(\s|\\t)*
    @begin
        (\$)?=>{Predicates.CODE($)}
    @end
    (\s|\\[nt])+(?!(and|or|xor|bitand|bitor|not_eq|and_eq|or_eq|xor_eq|operator)\b)
    [A-Za-z_][\w:]*(\s|\\[nt]|[*&])+[A-Za-z_][^;=\{\}\(\)]*\(
};

#add_scan(GpuppStrayClause, GpuppStrayVectorized, GpuppStrayWord, GpuppLoopInMacro, GpuppStraySign)
