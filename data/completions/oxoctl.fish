# oxoctl lists the candidates itself; ":files" stands for the files here.

function __oxoctl_complete
    set -l word (commandline -ct)
    for candidate in (oxoctl --complete (commandline -opc)[2..] "$word" 2>/dev/null)
        if test $candidate = :files
            __fish_complete_path "$word"
        else
            printf '%s\n' $candidate
        end
    end
end

complete -c oxoctl -f -a '(__oxoctl_complete)'
