#![no_main]

use std::fs;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = std::env::temp_dir().join(format!("tabletop-fuzz-{}", std::process::id()));
    let (zip, unpacked) = (folder.join("hw.zip"), folder.join("unpacked"));
    fs::create_dir_all(&unpacked).and_then(|()| fs::write(&zip, bytes)).unwrap();
    #[cfg(fuzzing)]
    let _ = tabletop::arena::fuzz_zip(&zip, &unpacked);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "nothing is written outside the folder");
    fs::remove_dir_all(folder).unwrap();
});
