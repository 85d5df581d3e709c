package dev.belljar.cli.messages;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** Why a file could not be written. The JDK leaves the commonest causes out of its messages. */
public final class FileProblems {
  private FileProblems() {}

  public static String of(IOException problem) {
    return switch (problem) {
      case NoSuchFileException _ -> "its folder does not exist";
      case FileAlreadyExistsException _ -> "it exists already";
      case AccessDeniedException _ -> "permission denied";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> String.valueOf(problem.getMessage());
    };
  }
}
