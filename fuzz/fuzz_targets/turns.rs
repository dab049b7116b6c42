#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut answer = Vec::new();
    let _ = tabletop::builtin::play_turns(bytes, &mut answer);
    assert!(!answer.contains(&b' ') && answer.iter().filter(|&&byte| byte == b'\n').count() % 5 == 0);
});
