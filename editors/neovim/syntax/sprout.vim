if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'sprout'

syntax keyword sproutKeyword as break const continue crate else enum extern fn for if impl in let
syntax keyword sproutKeyword loop match mod mut pub return self struct super trait type use where while
syntax keyword sproutBoolean true false
syntax keyword sproutType i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 bool char
syntax match sproutType "\<\u\w*"
syntax match sproutFunction "\<[a-z_]\w*\ze\%(::<.\{-}>\)\?("
syntax match sproutMacro "\<\w\+!\ze[([{]"
syntax match sproutRawName "\<r#\h\w*"
syntax match sproutNumber "\<\d\w*\%(\.\d\w*\)\?\%([eE]\@1<=[+-]\d\w*\)\?"
syntax match sproutLabel "'\h\w*"
syntax match sproutCharacter "b\?'\%([^\\']\|\\.[^']*\)'" contains=sproutEscape
syntax match sproutEscape "\\\%(x\x\x\|u{\x\+}\|.\)" contained
syntax region sproutString start=+b\?"+ skip=+\\.+ end=+"+ contains=sproutEscape
syntax region sproutString start=+\<b\?r\z(#*\)"+ end=+"\z1+
syntax region sproutAttribute start="#\[" end="\]" contains=sproutString
syntax match sproutComment "//.*\|\%^#!.*" contains=@Spell
syntax region sproutBlockComment start="/\*" end="\*/" contains=sproutBlockComment,@Spell
syntax sync minlines=200

highlight default link sproutKeyword Keyword
highlight default link sproutBoolean Boolean
highlight default link sproutType Type
highlight default link sproutFunction Function
highlight default link sproutMacro Macro
highlight default link sproutNumber Number
highlight default link sproutLabel Label
highlight default link sproutCharacter Character
highlight default link sproutEscape SpecialChar
highlight default link sproutString String
highlight default link sproutAttribute PreProc
highlight default link sproutComment Comment
highlight default link sproutBlockComment Comment
