autocmd BufRead,BufNewFile *.spr set filetype=sprout
