// Each work-item sums the squares of some differences, in units of EPSILON, and of the known values.
// Only the first `row_len` reals of each row belong to the result.
kernel void compare(global const real4 *found, global const real4 *known, global float2 *sums, ulong count,
                    ulong row_len, ulong row_stride) {
    float2 sum = 0;
    for (ulong quad = get_global_id(0); 4 * quad < count; quad += get_global_size(0)) {
        float4 error = convert_float4((found[quad] - known[quad]) * (1 / EPSILON));
        float4 signal = convert_float4(known[quad]);
        float2 parts[4] = {(float2)(error.x, signal.x), (float2)(error.y, signal.y), (float2)(error.z, signal.z),
                           (float2)(error.w, signal.w)};
        for (int part = 0; part < 4; part++) {
            ulong at = 4 * quad + part;
            if (at < count && (row_len == row_stride || at % row_stride < row_len)) sum += parts[part] * parts[part];
        }
    }
    sums[get_global_id(0)] = sum;
}
