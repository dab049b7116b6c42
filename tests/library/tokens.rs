//! The token file, as people and spreadsheets write it.

use tabletop::arena::Tokens;

fn names(file: impl AsRef<[u8]>) -> Result<Vec<String>, String> {
    let tokens = Tokens::read(file.as_ref()).map_err(|error| error.to_string())?;
    Ok(tokens.names().map(String::from).collect())
}

#[test]
fn ordinary_files_give_the_names_alone() {
    for file in [
        "\"Ann Lee\" s3cret\nBo  0therkey",
        "Ann Lee,s3cret\rBo,0therkey\r",
        "# my class\nAnn Lee\ts3cret\n\nBo\t0therkey",
        "name,token,email\nAnn Lee,s3cret,ann@example.org\nBo,0therkey,bo@example.org",
        "Name;Password\nAnn Lee;s3cret\nBo;0therkey",
        "CS 101 Fall 2026\n\nname,token\nAnn Lee,s3cret\nBo,0therkey",
        "token,name\ns3cret,Ann Lee\n0therkey,Bo",
        "name,token\nAnn Lee,\"s3,cret\"\nBo,\"0ther key\"",
        "name, token\n\"Ann Lee\", s3cret\nBo , 0therkey",
        "token,name\n# 0ldkey,Cy\ns3cret,Ann Lee\n0therkey,Bo",
        "\u{feff}sep=;\r\nname;token\r\nAnn Lee;s3cret\r\nBo;0therkey",
        "name,token,\nAnn Lee,s3cret,late\nBo,0therkey,",
        "name,token,note\nAnn Lee,s3cret,\"two\nlines\"\nBo,0therkey,",
        "sep=;\nAnn Lee;s3cret\n# Cy said \"later\nBo;0therkey;;",
        "#,Student,Token\n1,Ann Lee,s3cret\n2,Bo,0therkey\n,,",
    ] {
        assert_eq!(names(file), Ok(vec!["Ann Lee".into(), "Bo".into()]), "{file:?}");
    }
    assert_eq!(names(b"O\x92Brien,s3cret\nJos\xe9,0therkey").unwrap(), ["O’Brien", "José"]);
    for name in ["Hélène", "Anaïs", "Loïc", "Søren", "Þóra", "Müller"] {
        let windows = format!("name,token\n{name},s3cret").chars().map(|c| c as u8).collect::<Vec<_>>();
        assert_eq!(names(windows).unwrap(), [name]);
    }
    assert_eq!(
        names(b"\xc5\xea\xe0\xf2\xe5\xf0\xe8\xed\xe0 \xcf\xe5\xf2\xf0\xee\xe2\xe0,s3cret").unwrap(),
        ["Екатерина Петрова"]
    );
    assert_eq!(names("name,token\n\"Robert \"\"Bob\"\"\",s3cret").unwrap(), ["Robert \"Bob\""]);
    assert!(names(b"Jos\xc3\xa9,s3cret\nZo\xeb,0therkey").unwrap_err().starts_with("it mixes UTF-8"));
    let utf16 = "\u{feff}name\ttoken\r\nŠimon\ts3cret\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(names(Vec::from_iter(utf16)).unwrap(), ["Šimon"]);
}

#[test]
fn anything_else_is_refused_by_line_and_no_token_is_quoted() {
    for (file, problem) in [
        ("CS 101 Fall 2026\nann s3cret", "line 1 is not just a name and a token; put the headings"),
        ("CS 101 Fall 2026\nann,s3cret", "line 1 is not just"),
        ("CS 101,Fall 2026\nann,s3cret", "line 1 is not just"),
        ("bo,0therkey\nAnn Lee,", "line 2 is not just"),
        ("bo 0therkey\n\nAnn Lee s3cret", "line 3 is not just"),
        ("ann,s3cret,ann@example.org", "line 1 is not just"),
        ("student id,password\nann,apple", "line 1 is not just"),
        ("Name;Passwort\nann;s3cret", "line 1 is not just"),
        ("Player tokens\nAnn Lee,s3cret", "line 1 is not just"),
        ("name,token,note\nann,s3cret,\"late\nbo,0therkey,", "line 2 has a quote that is not closed"),
        ("483920,Ann Lee", "line 1 is not just"),
        ("name,token,token\nann,s3cret,0therkey", "line 1 is not just"),
        ("name,token\nLee, Ann,s3cret", "line 2 has more cells"),
        ("name,token\nann,s3cret\nBo 0therkey", "line 3 needs both"),
        ("name,token\nann,\"s3cret\nbo,0therkey", "line 2 has a quote that is not closed"),
        ("name,token\nann,s3cret\nbo,s3cret", "line 3 repeats"),
        ("name,token\nann,#N/A", "line 2 has a spreadsheet's error"),
        ("token,name\n#s3cret,ann", "line 2 could be a comment"),
        ("name,token", "it holds no tokens"),
    ] {
        let error = names(file).expect_err(file);
        assert!(error.starts_with(problem) && !error.contains("s3cret"), "{file:?}: {error}");
    }
}
